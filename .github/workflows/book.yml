# Publishing needs one setting in the repository: Settings > Pages > Source > GitHub Actions.
name: Test and publish the book

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
          cache: pip
      - name: Point the Binder and repository buttons at this repository
        run: |
          cat >> _config.yml <<EOF
          repository:
            url: $GITHUB_SERVER_URL/$GITHUB_REPOSITORY
            branch: $GITHUB_SHA
          launch_buttons:
            binderhub_url: https://mybinder.org
            notebook_interface: jupyterlab
          html:
            use_repository_button: true
          EOF
      - run: make book
      - run: make test
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  lowest-versions:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: make test-lowest

  publish:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
