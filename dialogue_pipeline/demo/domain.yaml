# The restaurants of Marlowick, an invented town. Its phone numbers are from a range set aside for fiction.
version: 1
table: restaurants.csv
noun: restaurant
