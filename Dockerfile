FROM python:3.15-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/vtbreview && /opt/vtbreview/bin/pip install --no-cache-dir --constraint requirements.txt .

FROM python:3.15-slim
COPY --from=build /opt/vtbreview /opt/vtbreview
RUN useradd --create-home --uid 10001 vtbreview
ENV PATH=/opt/vtbreview/bin:$PATH PYTHONUNBUFFERED=1
USER vtbreview
WORKDIR /home/vtbreview
EXPOSE 8000
CMD ["vtbreview", "serve", "--host", "0.0.0.0", "--port", "8000"]
