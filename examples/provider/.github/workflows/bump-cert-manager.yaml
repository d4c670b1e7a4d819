# Written by `crd2sdk init`, and yours to edit. In the repository's settings, under Actions:
# - turn on "Allow GitHub Actions to create and approve pull requests";
# - set the variable CRD2SDK_SOURCE to the git URL of crd2sdk's sources;
# - set the secrets NPM_TOKEN and PYPI_TOKEN, unless npm and PyPI trust this workflow as a publisher.
name: Release cert-manager

on:
  schedule:
    - cron: "17 5 * * *"
  workflow_dispatch:
  pull_request:
  push:
    branches: ["**"]

permissions:
  contents: read

env:
  CONFIG: "crd2sdk.yaml"
  CRD2SDK_REVISION: "HEAD"

jobs:
  prepare:
    if: github.event_name != 'push' || github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-latest
    outputs:
      sdks: ${{ steps.list.outputs.sdks }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: stable
      - name: Build crd2sdk
        env:
          CRD2SDK_SOURCE: ${{ vars.CRD2SDK_SOURCE }}
        run: |
          git clone --quiet -- "${CRD2SDK_SOURCE:?set this variable of the repository to the git URL of crd2sdk}" "$RUNNER_TEMP/source"
          git -C "$RUNNER_TEMP/source" checkout --quiet --detach "$CRD2SDK_REVISION"
          go build -C "$RUNNER_TEMP/source" -o "$RUNNER_TEMP/bin/" ./cmd/crd2sdk
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
      - uses: actions/upload-artifact@v4
        with:
          name: crd2sdk
          path: ${{ runner.temp }}/bin/crd2sdk
          retention-days: 1
      - name: List the SDKs
        id: list
        run: |
          sdks="$(crd2sdk list --config "$CONFIG" --format json)"
          echo "sdks=$sdks" >> "$GITHUB_OUTPUT"
      - name: Check
        if: github.event_name == 'pull_request'
        run: crd2sdk check --config "$CONFIG"

  bump:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    needs: prepare
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        sdk: ${{ fromJSON(needs.prepare.outputs.sdks) }}
    concurrency: bump-${{ matrix.sdk.name }}
    permissions:
      contents: write
      pull-requests: write
    env:
      SDK: ${{ matrix.sdk.name }}
      VERSION: ${{ matrix.sdk.version }}
      CHANGELOG: ${{ matrix.sdk.changelog }}
      GO_DIR: ${{ matrix.sdk.go }}
      BOT: 41898282+github-actions[bot]@users.noreply.github.com
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-go@v6
        with:
          go-version: stable
      - uses: actions/download-artifact@v5
        with:
          name: crd2sdk
          path: ${{ runner.temp }}/bin
      - name: Install crd2sdk
        run: |
          chmod +x "$RUNNER_TEMP/bin/crd2sdk"
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
      - name: Bump
        id: bump
        run: |
          crd2sdk bump --config "$CONFIG" --sdk "$SDK" --format markdown > "$RUNNER_TEMP/entry.md"
          if [ -n "$(git status --porcelain)" ]; then
            echo "changed=true" >> "$GITHUB_OUTPUT"
          fi
      - name: Build the Go SDK
        if: steps.bump.outputs.changed == 'true' && matrix.sdk.go != ''
        run: go build -C "$GO_DIR" -mod=mod ./...
      - name: Open a pull request
        if: steps.bump.outputs.changed == 'true'
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          title="Release $SDK $(sed -n '1s/^## //p' "$RUNNER_TEMP/entry.md")"
          base="$(git rev-parse HEAD)"
          git add --all
          git -c user.name="github-actions[bot]" -c user.email="$BOT" commit --quiet --message "$title"
          # GitHub refuses a body of more than 65,536 characters.
          head -c 65000 "$RUNNER_TEMP/entry.md" > "$RUNNER_TEMP/body.md"

          # The second branch is for when a person's commits are left on the first after its pull request has ended.
          for branch in "crd2sdk/$SDK" "crd2sdk/$SDK-after-$VERSION"; do
            number="$(gh pr list --head "$branch" --state open --json number --jq '.[0].number // empty')"
            seen="$(git rev-parse --quiet --verify "refs/remotes/origin/$branch" || true)"
            if [ -n "$seen" ] && [ -n "$(git log --format='%ae%n%ce' "$base..$seen" | sed 's/^$/nobody/' | grep --invert-match --line-regexp --fixed-strings "$BOT")" ]; then
              [ -n "$number" ] && break
              continue
            fi
            # Push only news, so that reviews stand. The changelog has today's date. The lease fails if a person has pushed meanwhile.
            if [ -z "$seen" ] || ! git diff --quiet "$seen" HEAD -- . ":(exclude,literal)$CHANGELOG"; then
              git push --force-with-lease="refs/heads/$branch:$seen" origin "HEAD:refs/heads/$branch"
            fi
            if [ -n "$number" ]; then
              gh pr edit "$number" --title "$title" --body-file "$RUNNER_TEMP/body.md"
            else
              gh pr create --head "$branch" --title "$title" --body-file "$RUNNER_TEMP/body.md"
            fi
            exit
          done
          echo "::warning::$branch has a person's commits, so it is left as it is. Merge or delete it to get: $title"

  publish:
    if: github.event_name == 'push'
    needs: prepare
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        sdk: ${{ fromJSON(needs.prepare.outputs.sdks) }}
    concurrency: publish-${{ matrix.sdk.name }}
    permissions:
      contents: write
      id-token: write
    env:
      SDK: ${{ matrix.sdk.name }}
      VERSION: ${{ matrix.sdk.version }}
      TAG: ${{ matrix.sdk.tag }}
      GO_TAG: ${{ matrix.sdk.goTag }}
      GO_DIR: ${{ matrix.sdk.go }}
      NODEJS_DIR: ${{ matrix.sdk.nodejs }}
      PYTHON_DIR: ${{ matrix.sdk.python }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-go@v6
        with:
          go-version: stable
      - uses: actions/download-artifact@v5
        with:
          name: crd2sdk
          path: ${{ runner.temp }}/bin
      - name: Install crd2sdk
        run: |
          chmod +x "$RUNNER_TEMP/bin/crd2sdk"
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: Check
        id: check
        run: |
          crd2sdk check --config "$CONFIG" --sdk "$SDK"
          if [ -z "$(git tag --list -- "$TAG")" ]; then
            echo "new=true" >> "$GITHUB_OUTPUT"
          fi
      - name: Build the Go SDK
        if: steps.check.outputs.new == 'true' && matrix.sdk.go != ''
        run: go build -C "$GO_DIR" -mod=mod ./...
      - name: Build the wheel
        if: steps.check.outputs.new == 'true' && matrix.sdk.python != ''
        run: python3 -m pip wheel --quiet --no-deps --wheel-dir "$RUNNER_TEMP/dist" "$PYTHON_DIR"
      - name: Publish to npm
        if: steps.check.outputs.new == 'true' && matrix.sdk.nodejs != ''
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          cd "$NODEJS_DIR"
          if [ -n "$NPM_TOKEN" ]; then
            registry="$(npm config get registry)"
            npm config set "${registry#*:}:_authToken" "$NPM_TOKEN"
          fi
          channel=latest
          case "$VERSION" in *-*) channel=next ;; esac
          if [ -z "$(npm view "$(node --print 'require("./package.json").name')@$VERSION" version 2> /dev/null)" ]; then
            npm publish --access public --tag "$channel"
          fi
      - name: Publish to PyPI
        if: steps.check.outputs.new == 'true' && matrix.sdk.python != ''
        env:
          PYPI_TOKEN: ${{ secrets.PYPI_TOKEN }}
        run: |
          if [ -n "$PYPI_TOKEN" ]; then
            export TWINE_USERNAME=__token__ TWINE_PASSWORD="$PYPI_TOKEN"
          fi
          pipx run twine upload --non-interactive --skip-existing "$RUNNER_TEMP"/dist/*.whl
      # The tags come last. After a failure above, the next run publishes what is missing.
      - name: Tag
        if: steps.check.outputs.new == 'true'
        run: |
          tags=("HEAD:refs/tags/$TAG")
          if [ -n "$GO_TAG" ] && [ -z "$(git tag --list -- "$GO_TAG")" ]; then
            tags+=("HEAD:refs/tags/$GO_TAG")
          fi
          git push --atomic origin "${tags[@]}"
