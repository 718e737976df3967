"""The types that cross folders."""
