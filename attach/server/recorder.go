package server

import (
	"fmt"
	"strings"

	"govm/internal/dcmd"
)

// The JFR commands belong to the JDK's jdk.jfr module, which parses their options and describes them.

const recorderPrefix, recorderOptions = "JFR.", "options"

func recorderRow(action, summary, impact string) command {
	options := dcmd.Parameter{Name: recorderOptions, Type: dcmd.Text, Help: "NAME=VALUE, with spaces between"}
	described := dcmd.Command{
		Name: recorderPrefix + action, Summary: summary, Impact: impact, Parameters: []dcmd.Parameter{options},
	}
	return command{described, func(s *service, a arguments) ([]byte, error) {
		return s.recorderText(action, a[recorderOptions])
	}}
}

func (s *service) recorderText(action, options string) ([]byte, error) {
	output, err := s.vm.Recorder(action, options)
	if err != nil {
		return fmt.Appendln(nil, err), errReported
	}
	return []byte(output), nil
}

// afterCommand returns a line without its first word.
func afterCommand(line string) string {
	line = strings.TrimSpace(line)
	if end := strings.IndexFunc(line, func(c rune) bool { return c <= ' ' }); end >= 0 {
		return strings.TrimSpace(line[end:])
	}
	return ""
}
