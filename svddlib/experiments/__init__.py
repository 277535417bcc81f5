"""The experiments of the lessons, as protocols that return data frames. No drawing."""
