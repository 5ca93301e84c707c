# From the project's root: docker build -f deploy/Dockerfile -t threadtap .
FROM node:20-bookworm-slim AS build
WORKDIR /opt/threadtap
COPY . .
RUN npm ci --ignore-scripts && npm run build && npm prune --omit=dev --ignore-scripts

FROM node:20-bookworm-slim
RUN apt-get update \
  && apt-get install -y --no-install-recommends libpcap0.8 libdeflate0 libcap2-bin \
  && rm -rf /var/lib/apt/lists/* \
  # Docker gives a user other than root no capability but those on the program's file.
  && setcap cap_net_raw+ep /usr/local/bin/node \
  && install -d -o node -m 700 /var/lib/threadtap
WORKDIR /opt/threadtap
COPY --from=build /opt/threadtap/package.json ./
COPY --from=build /opt/threadtap/node_modules node_modules
COPY --from=build /opt/threadtap/dist dist
COPY --from=build /opt/threadtap/rules rules
USER node
VOLUME /var/lib/threadtap
ENTRYPOINT ["node", "/opt/threadtap/dist/cli/main.js"]
CMD ["run", "--config", "/etc/threadtap/threadtap.yaml"]
