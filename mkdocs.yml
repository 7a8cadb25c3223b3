# The manual as a site, built by Zensical. A broken link, anchor or cross-reference fails the build.
site_name: clwidgets
strict: true
use_directory_urls: false
watch: [clwidgets]
exclude_docs: |
  *.py
  __pycache__/

nav:
  - index.md
  - Guide:
      - guide/getting-started.md
      - guide/queue.md
      - guide/map.md
      - guide/fixing.md
      - guide/when-to-stop.md
      - guide/second-round.md
      - guide/classes.md
      - guide/copies.md
      - guide/sources.md
      - guide/votes.md
      - guide/images.md
      - guide/tags.md
      - guide/own-model.md
      - guide/command.md
      - guide/pipeline.md
      - guide/colleagues.md
      - guide/retraining.md
      - guide/teaching.md
  - Reference:
      - api.md
      - inputs.md
      - labels.md
      - encoders.md
      - checks.md
      - screen.md
      - files.md
      - review-file.md
      - retraining.md
      - simulation.md
      - scale.md
      - hosts.md
      - from-cleanlab.md
      - method.md
      - benchmarks.md
      - architecture.md

theme:
  font: false # Web fonts would be fetched from the network.
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight, toc.follow]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: { icon: lucide/sun, name: Switch to the dark theme }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: { icon: lucide/moon, name: Switch to the light theme }

# Only what a forge renders too, so that the pages read the same as plain Markdown.
markdown_extensions:
  - tables
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: { permalink: true }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            docstring_style: numpy
            docstring_section_style: list
            filters: ["!^_", "!^adjusts$"]
            heading_level: 3
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_labels: false
            show_root_full_path: false
            show_root_heading: true
            show_source: false
