# After make: docker build -f examples/gojstatd/Dockerfile -t gojstatd bin
FROM scratch
COPY gojstatd /gojstatd
ENTRYPOINT ["/gojstatd"]
