# From the repository's root: docker build -f deploy/Dockerfile -t runvigil .
FROM node:24-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm run build

FROM node:24-bookworm-slim
COPY --from=build /source/package.json /opt/runvigil/package.json
COPY --from=build /source/dist /opt/runvigil/dist
RUN ln -s /opt/runvigil/dist/runvigil.js /usr/local/bin/runvigil && install -d -o node -g node -m 700 /data
USER node
ENV RUNVIGIL_HOME=/data
VOLUME /data
WORKDIR /data
EXPOSE 3000
HEALTHCHECK --start-period=60s CMD ["node", "-e", "fetch('http://127.0.0.1:3000/api/health').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["runvigil"]
CMD ["serve", "--host", "0.0.0.0"]
