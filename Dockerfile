FROM node:20-bookworm-slim AS build
WORKDIR /source
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts --no-audit
COPY . .
# The image holds what `npm pack` would ship, with the locked versions of the run-time dependencies.
RUN npm pack --pack-destination /tmp \
  && mkdir /app \
  && tar -xzf /tmp/plumbline-*.tgz -C /app --strip-components=1 \
  && cp package-lock.json /app/ \
  && cd /app \
  && npm ci --omit=dev --ignore-scripts --no-audit

FROM node:20-bookworm-slim
COPY --from=build /app /app
RUN ln -s /app/bin/plumbline.js /usr/local/bin/plumbline && install -d -m 700 -o node -g node /data
USER node
ENV PLUMBLINE_DATA_DIR=/data
VOLUME /data
EXPOSE 3000
HEALTHCHECK --start-period=60s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:3000/api/health').then((answer) => process.exit(answer.ok ? 0 : 1))"]
ENTRYPOINT ["plumbline", "serve", "--host", "0.0.0.0"]
