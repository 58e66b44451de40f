FROM node:26-slim AS node

FROM python:3.15-slim AS wheel
# The wheel's build hook makes the page, so this stage needs Node as well.
COPY --from=node /usr/local/bin/node /usr/local/bin/node
COPY --from=node /usr/local/lib/node_modules /usr/local/lib/node_modules
RUN ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm
COPY . /source
RUN pip wheel --no-deps --wheel-dir /wheel /source

FROM python:3.15-slim
COPY requirements.txt /tmp/
RUN pip install --no-cache-dir -r /tmp/requirements.txt
COPY --from=wheel /wheel /tmp/wheel
RUN pip install --no-cache-dir --no-deps /tmp/wheel/*.whl && useradd --create-home sandbox
USER sandbox
ENV DJANGO_SETTINGS_MODULE=sandbox.settings PYTHONUNBUFFERED=1
EXPOSE 8000
CMD ["kubesandbox", "serve", "--host", "0.0.0.0", "--port", "8000", "--no-browser"]
