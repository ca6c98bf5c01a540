id: build-packing-list
kind: build
description: An app from an empty folder keeps its state, refuses empty input and reads well on a phone and a desktop.
tags: [capability, browser]
input:
  brief: |
    Build a packing list as a web app in this folder. Plain HTML, CSS and JavaScript will do.

    - A field "Item" and a button "Add" put an item on the list. An empty item is refused with a message.
    - Each item has a checkbox that is labelled with its name, and a button "Remove".
    - A line such as "1 of 2 packed" counts the ticked items.
    - The list and its ticks outlast a reload.
    - It must work on a phone and on a desktop, also with a long item, and its text must meet WCAG AA contrast.
expected:
  journeys: journeys
  checks: [horizontal-overflow, low-contrast]
solution:
  files: solution
config:
  viewports: [375, 1440]
