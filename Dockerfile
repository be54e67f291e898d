FROM python:3.11-slim

# cpu or gpu: which FAISS to install. torch's own wheel carries the CUDA libraries.
ARG EXTRA=cpu

COPY . /src
RUN pip install --no-cache-dir "/src[${EXTRA}]" \
    && useradd --create-home kgctl \
    && install -d -o kgctl /data

# One volume keeps the store and the downloaded models.
ENV KGCTL_HOME=/data/home KGCTL_CACHE=/data/cache HF_HOME=/data/huggingface
USER kgctl
WORKDIR /data
ENTRYPOINT ["kgctl"]
CMD ["--help"]
