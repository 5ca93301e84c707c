# From the project's root: docker build -f deploy/Dockerfile -t threadtap .
FROM node:24-bookworm-slim AS build
WORKDIR /opt/threadtap
COPY . .
RUN npm ci --ignore-scripts && npm run build && npm prune --omit=dev --ignore-scripts

FROM node:24-bookworm-slim
WORKDIR /opt/threadtap
RUN apt-get update \
  && apt-get install -y --no-install-recommends libpcap0.8 libdeflate0 libzstd1 liblz4-1 libcap2-bin \
  && rm -rf /var/lib/apt/lists/* \
  && cp /usr/bin/setpriv . \
  && setcap cap_net_raw+p setpriv \
  && install -d -o node -m 700 /var/lib/threadtap
COPY --from=build /opt/threadtap/package.json ./
COPY --from=build /opt/threadtap/node_modules node_modules
COPY --from=build /opt/threadtap/dist dist
COPY --from=build /opt/threadtap/rules rules
COPY deploy/entrypoint.sh /usr/local/bin/threadtap
USER node
VOLUME /var/lib/threadtap
ENTRYPOINT ["threadtap"]
CMD ["run", "--config", "/etc/threadtap/threadtap.yaml"]
