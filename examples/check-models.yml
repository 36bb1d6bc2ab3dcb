# Copy to .github/workflows/. It fails a pull request that holds a model which is not up to date.
name: Check Paddle models

on:
  pull_request:
    paths: ["models/**"]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
        with:
          lfs: true
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install migrate
        env:
          # A repository variable: the git URL of this project, with a tag or commit, as in git+https://...@v0.1.0
          SOURCE: ${{ vars.MIGRATE_SOURCE }}
        run: pip install "$SOURCE"
      - name: Check this job's share of the models
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: migrate upgrade models --check --shard "$SHARD" --report github --report-file report.md
      - name: Show the report in the job summary
        if: ${{ !cancelled() }}
        run: cat report.md >> "$GITHUB_STEP_SUMMARY"
