ARG BASE=debian:bookworm-slim
FROM $BASE

RUN apt-get update \
    && apt-get install --yes --no-install-recommends bubblewrap gcc libc6-dev python3 python3-venv \
    && rm -rf /var/lib/apt/lists/*

COPY requirements.txt /source/
RUN python3 -m venv /opt/dropwell \
    && /opt/dropwell/bin/pip install --no-cache-dir --requirement /source/requirements.txt
COPY . /source
RUN /opt/dropwell/bin/pip install --no-cache-dir --no-deps /source \
    && install /source/scripts/container /usr/local/bin/container \
    && useradd --uid 1000 dropwell \
    && install --directory --owner dropwell /data /work

ENV PATH=/opt/dropwell/bin:$PATH
USER 1000
WORKDIR /work
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["container"]
CMD ["serve"]
