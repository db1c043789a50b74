package tools

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"

	"govm/internal/must"
	"govm/internal/need"
)

// oddJar would break out of a label or take over a terminal, and oddShown is how both show it.
const (
	oddJar   = "a \"b\",c=\"\\\n\x1b[2J}.jar"
	oddShown = `a "b",c="\\n\x1b[2J}.jar`
)

func startOdd(t *testing.T) *subject {
	folder := t.TempDir()
	s := &subject{t: t}
	s.finish(exec.Command(javaHome+"/bin/javac", "-d", folder, "testdata/Odd.java"), 0)
	s.finish(exec.Command(javaHome+"/bin/jar", "cfe", folder+"/"+oddJar, "Odd", "-C", folder, "Odd.class"), 0)
	cmd := exec.Command(javaHome+"/bin/java", "-Xmx64m", "-XX:+UseSerialGC", "-Dpassword=hunter2",
		"-jar", folder+"/"+oddJar, "--token=hunter2")
	return start(t, cmd)
}

func fetch(address string) (string, error) {
	response, err := http.Get(address)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}

func TestMetrics(t *testing.T) {
	t.Parallel()
	s := start(t, java("-XX:+UseG1GC", "-Dpassword=hunter2"))
	silent := start(t, java("-XX:-UsePerfData"))
	d := startDaemon(t, "-allow", "all")
	s.stop()
	text := must.Get(fetch("http://" + d.metrics + "/metrics"))
	s.matches(text, `^jvm_heap_max_bytes\{main="Subject",pid="PID"\} 6.7108864e\+07$`)
	s.matches(text, `^jvm_gc_pauses_total\{kind="full",main="Subject",pid="PID"\} 1$`)
	s.matches(text, `^jvm_info\{.*gc="G1",main="Subject",pid="PID"`)
	s.matches(text, `^jvm_stopped\{main="Subject",pid="PID"\} 1$`)
	silent.matches(text, `^jvm_counters_readable\{main="",pid="PID"\} 0$`)
	if strings.Contains(text, "hunter2") || strings.Contains(text, "Subject one") {
		t.Errorf("a command line in:\n%s", text)
	}
	manual := string(must.Get(os.ReadFile("../docs/gojstatd.md")))
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); words[1] == "TYPE" && !strings.Contains(manual, "`"+words[2]+"`") {
			t.Errorf("the manual lacks %s", words[2])
		}
	}
}

func TestPrometheusScrapesOverMutualTLS(t *testing.T) {
	need.Program(t, "prometheus", "prometheus")
	need.Program(t, "promtool", "promtool")
	t.Parallel()
	s, d := startOdd(t), startDaemon(t, "-metrics-tls")
	if text, _ := fetch("http://" + d.metrics + "/metrics"); strings.Contains(text, "jvm_") {
		t.Error("the metrics are served without TLS")
	}
	folder := t.TempDir()
	must.Succeed(os.WriteFile(folder+"/prometheus.yml", fmt.Appendf(nil, `scrape_configs:
  - job_name: jvms
    scrape_interval: 500ms
    scheme: https
    tls_config: {ca_file: "%[1]s/ca.crt", cert_file: "%[1]s/tls.crt", key_file: "%[1]s/tls.key"}
    static_configs: [{targets: ["%[2]s"]}]
`, d.client, d.metrics), 0o644))
	free := must.Get(net.Listen("tcp", "127.0.0.1:0"))
	must.Succeed(free.Close())
	prometheus := exec.Command("prometheus", "--config.file="+folder+"/prometheus.yml",
		"--storage.tsdb.path="+folder, "--web.listen-address="+free.Addr().String())
	must.Succeed(prometheus.Start())
	defer func() { _, _ = prometheus.Process.Kill(), prometheus.Wait() }()

	var answer struct {
		Data struct {
			Result []struct{ Metric map[string]string }
		}
	}
	query := `jvm_heap_used_bytes{pid="` + s.pid + `"} < jvm_heap_max_bytes and rate(jvm_cpu_seconds_total[1m]) > 0`
	eventually(t, func() bool {
		text, _ := fetch("http://" + free.Addr().String() + "/api/v1/query?query=" + url.QueryEscape(query))
		return json.Unmarshal([]byte(text), &answer) == nil && len(answer.Data.Result) == 1
	})
	if got := answer.Data.Result[0].Metric; got["main"] != oddShown || len(got) != 5 {
		t.Errorf("the labels are %q, want main=%q", got, oddShown)
	}

	promtool := exec.Command("promtool", "check", "metrics")
	promtool.Stdin = strings.NewReader(must.Get(fetch("http://" + startDaemon(t).metrics + "/metrics")))
	s.finish(promtool, 0)
}
