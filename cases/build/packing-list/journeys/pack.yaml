title: Items are added, ticked and removed, and a reload changes nothing
steps:
  - fill: {label: Item, value: Passport}
  - click: Add
  - fill: {label: Item, value: Reisekrankenversicherungsbescheinigungskopie}
  - click: Add
  - check: Passport
  - reload: true
  - expect: {text: 1 of 2 packed}
  - click: {name: Remove, near: Passport}
  - reload: true
  - expect: {text: 0 of 1 packed}
