FROM python:3.14-slim
COPY pyproject.toml README.md LICENSE /build/
COPY src /build/src
RUN pip install --no-cache-dir "/build[serve]" && rm -r /build && useradd --create-home comity
USER comity
WORKDIR /home/comity
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health')"]
# This listens beyond loopback, so it refuses to start without COMITY_API_KEY.
ENTRYPOINT ["comity", "serve", "--host", "0.0.0.0"]
