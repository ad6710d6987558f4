"""What every page builds on: access, the viewer, forms, tables, paging and exports."""
