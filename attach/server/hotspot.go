package server

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
	"time"

	"govm/attach/admit"
	"govm/attach/dumpfile"
	"govm/attach/report"
)

const (
	// clientPatience is how long a client may take to send its request. It may take any time to read the answer,
	// since one that is cut off would look complete.
	clientPatience = time.Minute
	badVersion     = 101
)

// serveAttach answers one request in version 1 of HotSpot's attach protocol, which all JDKs fall
// back on. The answer is sent after the VM has resumed.
func (s *service) serveAttach(conn net.Conn) {
	defer conn.Close()
	_ = conn.SetReadDeadline(time.Now().Add(clientPatience))
	limited := &io.LimitedReader{R: conn, N: admit.MaxRequest}
	request := bufio.NewReader(limited)
	var words [5]string // the version, the operation and three arguments
	for i := range words {
		word, err := request.ReadString(0)
		if err != nil && limited.N == 0 {
			refuseAttach(conn,
				fmt.Errorf("the request is longer than %d bytes, which is the VM's limit", admit.MaxRequest))
		}
		if err != nil {
			return
		}
		words[i] = word[:len(word)-1]
		if words[0] != "1" {
			fmt.Fprintf(conn, "%d\n", badVersion)
			return
		}
	}
	if err := s.gate.Call(func() { s.answer(conn, words[1], [3]string(words[2:])) }); err != nil {
		refuseAttach(conn, err)
	}
}

func (s *service) answer(conn net.Conn, operation string, args [3]string) {
	if text, err := s.operate(operation, args); err != nil && !errors.Is(err, errReported) {
		refuseAttach(conn, err)
	} else {
		_, _ = (&net.Buffers{[]byte("0\n"), text}).WriteTo(conn)
		s.recycle(text)
	}
}

func refuseAttach(conn net.Conn, reason error) { fmt.Fprintf(conn, "-1\n%v\n", reason) }

func (s *service) operate(operation string, args [3]string) ([]byte, error) {
	switch operation {
	case "jcmd":
		return s.execute(args[0])
	case "threaddump":
		return s.threadText(strings.Contains(args[0], "l"), strings.Contains(args[0], "e"))
	case "datadump":
		return s.dataDump()
	case "inspectheap":
		return s.inspectHeap(args[0], args[1])
	case "dumpheap":
		return s.dumpHeap(args[0], args[1], args[2])
	case "properties":
		return rendered(report.Properties)(s.properties())
	case "agentProperties":
		return rendered(report.Properties)(dated(s.vm.AgentProperties()))
	case "printflag":
		if flag := s.flag(args[0]); flag != nil {
			return []byte(report.Flag(flag) + "\n"), nil
		}
		return []byte(report.NoSuchFlag(args[0]) + "\n"), errReported
	case "setflag":
		return nil, s.setFlag(args[0], args[1])
	case "load":
		return s.loadAgent(args[0], args[1] == "true", args[2])
	}
	return nil, fmt.Errorf("Operation %s not recognized!", operation)
}

func parseLive(word string) (bool, error) {
	if word != "" && word != "-live" && word != "-all" {
		return false, fmt.Errorf("Invalid argument to the operation: %s", word)
	}
	return word != "-all", nil
}

func (s *service) inspectHeap(which, path string) ([]byte, error) {
	live, err := parseLive(which)
	if err != nil {
		return nil, err
	}
	text, err := s.histogramText(live)
	if err != nil || path == "" {
		return text, err
	}
	return []byte(report.HistogramSaved(path)), dumpfile.WriteText(path, text)
}

func (s *service) dumpHeap(path, which, gzipLevel string) ([]byte, error) {
	live, err := parseLive(which)
	if err != nil {
		return nil, err
	}
	if path == "" {
		return []byte("No dump file specified\n"), errReported
	}
	level := 0
	if gzipLevel != "" {
		if level, err = strconv.Atoi(gzipLevel); err != nil || dumpfile.CheckLevel(level) != nil {
			return nil, fmt.Errorf("Invalid compression level: %s", gzipLevel)
		}
	}
	return s.dumpText(path, live, false, level)
}

func (s *service) dumpText(path string, live, overwrite bool, gzipLevel int) ([]byte, error) {
	var out bytes.Buffer
	if dumpToFile(&out, path, overwrite, dumpfile.Compress(gzipLevel, s.heapDump(live))) != nil {
		return out.Bytes(), errReported
	}
	return out.Bytes(), nil
}
