package server

import (
	"fmt"
	"strings"
)

// instrument is the JDK's library that runs Java agents.
const instrument = "instrument"

// loadAgent serves the Attach API, whose client reads the return code from the text.
func (s *service) loadAgent(library string, isPath bool, options string) ([]byte, error) {
	code, err := s.vm.LoadAgent(library, isPath, options)
	if err != nil {
		return nil, err
	}
	text := fmt.Appendf(nil, "return code: %d\n", code)
	if code != 0 {
		return text, errReported
	}
	return text, nil
}

func agentLoadCommand(s *service, a arguments) (text []byte, err error) {
	path, options := a["library path"], a["agent option"]
	switch {
	case !strings.HasSuffix(path, ".jar"):
		text, err = s.loadAgent(path, true, options)
	case options == "":
		text, err = s.loadAgent(instrument, false, path)
	default:
		text, err = s.loadAgent(instrument, false, path+"="+options)
	}
	if err != nil && text == nil {
		return fmt.Appendln(nil, err), errReported
	}
	return text, err
}

func startDebuggingCommand(s *service, _ arguments) ([]byte, error) {
	output, err := s.vm.StartDebugging()
	if err != nil {
		return fmt.Appendln(nil, err), errReported
	}
	return []byte(output), nil
}
