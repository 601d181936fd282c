# The navigation is the README's Documentation section, which docs/hooks.py reads.
site_name: CARL
site_dir: build/manual
use_directory_urls: false # So that the built pages also open as files.
hooks: [docs/hooks.py]
exclude_docs: |
  hooks.py
  __pycache__/
validation: { omitted_files: warn, absolute_links: warn, unrecognized_links: warn, anchors: warn }

theme:
  name: material
  font: false # The theme's fonts come from the network.
  features: [content.code.copy, navigation.footer, navigation.sections]

markdown_extensions: [admonition, pymdownx.highlight, pymdownx.superfences, { toc: { permalink: true } }]

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            allow_inspection: false
            filters: ["!^_", "!^DIVISORS$"]
            line_length: 1000 # A longer signature would start a formatter.
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_labels: false
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
            signature_crossrefs: true
