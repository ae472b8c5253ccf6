//! Rows and cells, as spreadsheets save them.
