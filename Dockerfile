# For grading on macOS, which has no sandbox of its own. scripts/grader-in-docker builds and runs it.
FROM python:3.13-slim-trixie

RUN apt-get update \
    && apt-get install --yes --no-install-recommends fonts-ipaexfont-gothic graphviz libgomp1 libseccomp2 \
    && rm -rf /var/lib/apt/lists/*

# The packages stay on the image's own disk: the sandbox cannot open a folder that the host shares.
COPY . /opt/source
RUN --mount=type=cache,target=/root/.cache/pip \
    python -m pip install --constraint /opt/source/constraints.txt "/opt/source[colab]" \
    && rm -rf /opt/source

# The command runs as the host's user, who has no home here.
ENV HOME=/tmp
USER 65534
ENTRYPOINT ["grader"]
