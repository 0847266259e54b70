FROM python:3.13-slim

ENV PYTHONUNBUFFERED=1 \
    INNKEEP_DATA_DIR=/data/store \
    XDG_CACHE_HOME=/data/cache

# Build with --build-arg EXTRAS='[embedded]' to run a model inside the container.
ARG EXTRAS=""
WORKDIR /src
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY innkeep ./innkeep
RUN pip install --no-cache-dir --constraint constraints.txt ".[recall]" ".${EXTRAS}" \
    && useradd --uid 10001 --home-dir /data --no-create-home innkeep \
    && install --directory --owner 10001 --mode 700 /data

USER 10001
WORKDIR /data
VOLUME /data
ENTRYPOINT ["innkeep"]
CMD ["run"]
