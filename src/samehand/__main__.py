from samehand.cli import main

main()
