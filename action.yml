name: floodmark
description: Fail a change whose numbered record collides with one on the base or on another branch.
branding:
  icon: hash
  color: blue

inputs:
  args:
    description: More options for `floodmark doctor --ci`, separated by spaces.
    default: ""
  working-directory:
    description: The project's folder within the checkout.
    default: .

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.12"
        update-environment: false # the job's later steps keep their own Python

    - id: install
      name: Install floodmark
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        # That Python's shared library is beside it, where nothing else has told the loader to look.
        libraries="$(dirname "$PYTHON")/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        export LD_LIBRARY_PATH="$libraries"
        echo "libraries=$libraries" >> "$GITHUB_OUTPUT"
        venv="$RUNNER_TEMP/floodmark"
        "$PYTHON" -I -m venv "$venv"
        installed="$venv/bin/python"
        if [ "$RUNNER_OS" = Windows ]; then installed="$venv/Scripts/python"; fi
        "$installed" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "python=$installed" >> "$GITHUB_OUTPUT"

    - name: Check the records
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        LD_LIBRARY_PATH: ${{ steps.install.outputs.libraries }}
        ARGS: ${{ inputs.args }}
      # With -P, no file of the pull request is imported in place of ours.
      run: |
        # In a container job another user owns the checkout, and git refuses it.
        git rev-parse --git-dir > /dev/null 2>&1 || git config --global --add safe.directory "$GITHUB_WORKSPACE"
        read -r -d '' -a words <<< "$ARGS" || true
        "$PYTHON" -P -m floodmark doctor --ci "${words[@]}"
