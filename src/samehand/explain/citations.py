"""The publications behind the methods."""

ROLLING = "Eder, M. (2016). Rolling stylometry. Digital Scholarship in the Humanities 31(3), 457-469."
