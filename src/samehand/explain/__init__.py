"""Why a pair, a group or an attribution came out so, as plain data."""
