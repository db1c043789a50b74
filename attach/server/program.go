package server

import (
	"errors"
	"strings"

	"govm/internal/dcmd"
)

// forToolsOnly keeps from JMX clients the commands that write files, open ports or load code.
func (c command) forToolsOnly() bool {
	switch c.Name {
	case "GC.heap_dump", "Thread.dump_to_file", "JVMTI.agent_load", "VM.start_java_debugging":
		return true
	}
	return strings.HasPrefix(c.Name, "ManagementAgent.")
}

// ProgramCommands lists the commands that the VM's own program may run, through the DiagnosticCommand bean.
func ProgramCommands() (list []dcmd.Command) {
	for _, c := range commands() {
		if !c.forToolsOnly() {
			list = append(list, c.Command)
		}
	}
	return list
}

// Execute runs one command for the VM's own program. As for jcmd, a command reports its failure in its output.
func (s *Server) Execute(line string) (string, error) {
	c, args, err := parseCommand(line)
	if err != nil {
		return "", err
	}
	if c.run == nil || c.forToolsOnly() {
		return "", errUnknownCommand
	}
	out, err := c.run(&s.service, args)
	if errors.Is(err, errReported) {
		err = nil
	}
	return string(out), err
}
