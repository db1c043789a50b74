package input

import (
	"cmp"
	"encoding/json"
	"strings"
)

// unwrapper takes off what log collectors do to a program's lines, apart from putting a stamp before them.
type unwrapper struct {
	longestLine int
	// partial has the start of a line that the collector split, for each of the program's streams.
	partial map[string][]byte
	// keepsNewlines tells that records end their lines, as Docker's do, so that one without an end is partial.
	keepsNewlines bool
	syslogEscapes *strings.Replacer
}

func newUnwrapper(longestLine int) *unwrapper {
	return &unwrapper{
		longestLine:   longestLine,
		partial:       map[string][]byte{},
		syslogEscapes: strings.NewReplacer("#011", "\t", "#012", "\n", "#015", "", "#033", "\x1b"),
	}
}

// unwrap returns the program's text, which may have several lines, or false while a line is incomplete.
func (u *unwrapper) unwrap(line string) (text string, complete bool) {
	if strings.HasPrefix(line, `{"`) || strings.HasPrefix(line, `{ "`) {
		return u.unwrapJSON(line)
	}
	if stream, flag, message, ok := cutCRI(line); ok {
		return u.join(stream, message, flag == "F")
	}
	if hasSyslogEscapes(line) {
		return u.syslogEscapes.Replace(line), true
	}
	return line, true
}

// unwrapJSON reads a record of Docker, Fluentd, journalctl, Logstash or Google Cloud.
func (u *unwrapper) unwrapJSON(line string) (text string, complete bool) {
	const dockerSplitsAt = 16 << 10
	var record struct {
		Log, Message, TextPayload *string
		Stream                    string
	}
	err := json.Unmarshal([]byte(line), &record)
	message := cmp.Or(record.Log, record.Message, record.TextPayload)
	if err != nil || message == nil {
		return line, true
	}
	text, ended := strings.CutSuffix(*message, "\n")
	if record.Log == nil {
		return text, true
	}
	u.keepsNewlines = u.keepsNewlines || ended
	return u.join(record.Stream, text, ended || !u.keepsNewlines && len(text) < dockerSplitsAt)
}

// cutCRI reads a line of Kubernetes' own log files: "2026-03-12T08:15:02.004Z stdout F text".
func cutCRI(line string) (stream, flag, message string, ok bool) {
	if len(line) < len("2026-03-12T08:15:02Z") || line[4] != '-' || line[10] != 'T' {
		return "", "", "", false
	}
	_, rest, _ := strings.Cut(line, " ")
	stream, rest, _ = strings.Cut(rest, " ")
	flag, message, _ = strings.Cut(rest, " ")
	return stream, flag, message, (stream == "stdout" || stream == "stderr") && (flag == "F" || flag == "P")
}

// hasSyslogEscapes tells rsyslog's octal tabs and line ends from a name such as "worker#011".
func hasSyslogEscapes(line string) bool {
	if !strings.Contains(line, "#01") {
		return false
	}
	for _, mark := range [...]string{" #011", ":#011", "#012#011", "#012#012", "#012  ", "#012["} {
		if strings.Contains(line, mark) {
			return true
		}
	}
	return strings.HasSuffix(line, "#015")
}

func (u *unwrapper) join(stream, part string, last bool) (text string, complete bool) {
	start := u.partial[stream]
	if last && start == nil {
		return part, true
	}
	if len(start) <= u.longestLine {
		start = append(start, part...)
	}
	if !last {
		u.partial[stream] = start
		return "", false
	}
	delete(u.partial, stream)
	return string(start), len(start) <= u.longestLine
}
