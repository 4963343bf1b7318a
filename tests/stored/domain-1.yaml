# Edit this file, then: dialogue-pipeline train --data domain.yaml
# role: name, search, ask or ignore.  type: text, number, yes-no or list.
# label and aliases: words for the column.  synonyms: other words for its values.
# say: how a reply states a value, with {} for it.  say_no: the same for "no".
table: inns.csv
version: 1
noun: lodging
columns:
  Name: {role: name}
  Area:
    role: search
    type: text
    label: area
    aliases: [location, part of town]
    say: is in the {}
    synonyms:
      north: [uptown]
  Price:
    role: search
    type: number
    label: price
    aliases: [cost]
    say: has a price of {}
    synonyms:
      lowest: [cheapest, least expensive]
      highest: [most expensive, priciest, dearest]
  Parking:
    role: search
    type: yes-no
    label: parking
    aliases: [car park]
    say: has parking
    say_no: has no parking
  Extras: {role: search, type: list, label: extras, say: 'has {}'}
  Phone:
    role: ask
    type: text
    label: phone number
    aliases: [phone, telephone, telephone number, number]
