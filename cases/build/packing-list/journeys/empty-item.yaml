title: An empty item is refused with a message
widths: [375]
steps:
  - click: Add
  - expect: {message: true}
  - expect: {name: Remove, visible: false}
