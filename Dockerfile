FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/sessiondesk && /opt/sessiondesk/bin/pip install --constraint constraints.txt .

FROM python:3.11-slim-bookworm
RUN useradd --create-home --uid 10001 desk && install --directory --owner desk --mode 700 /data
COPY --from=build /opt/sessiondesk /opt/sessiondesk
ENV PATH=/opt/sessiondesk/bin:$PATH SESSIONDESK_DATA_DIR=/data
USER desk
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["sessiondesk"]
CMD ["serve", "--bind", "0.0.0.0"]
