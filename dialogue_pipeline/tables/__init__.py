"""Reading users' tables, working out their columns, and searching them."""
