# Publishes this course with GitHub Pages on every push. In the repository's settings:
#   1. under Pages, choose GitHub Actions as the source;
#   2. under Actions variables, set LIKELAB to where Likelab installs from: git+ and its git URL,
#      or the path of a Likelab wheel in this repository.
name: Publish the course
on:
  push:
    branches: [main]
  workflow_dispatch:
permissions:
  contents: read
  pages: write
  id-token: write
concurrency: pages
jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: pip install "${LIKELAB:?Set the Actions variable LIKELAB, as this file explains}"
        env:
          LIKELAB: ${{ vars.LIKELAB }}
      - run: likelab check .
      - run: likelab build . --out dist
      - uses: actions/upload-pages-artifact@v5
        with:
          path: dist
      - id: deploy
        uses: actions/deploy-pages@v5
