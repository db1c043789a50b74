package server

import (
	"errors"
	"strings"
)

// Command describes a command that the VM's own program may run, through the DiagnosticCommand bean.
type Command struct {
	Name, Summary, Impact string
	Parameters            []Parameter
}

// Parameter is a command's option, or an argument that is taken by position. Default is empty if it has none.
type Parameter struct {
	Name, Help, Type, Default string
	Required, IsOption        bool
}

// forToolsOnly keeps from JMX clients the commands that write files or open ports.
func (c command) forToolsOnly() bool {
	return c.name == "GC.heap_dump" || c.name == "Thread.dump_to_file" || strings.HasPrefix(c.name, "ManagementAgent.")
}

// ProgramCommands lists the commands that Execute runs.
func ProgramCommands() (list []Command) {
	for _, c := range commands() {
		if c.forToolsOnly() {
			continue
		}
		described := Command{Name: c.name, Summary: c.summary, Impact: c.impact}
		for _, p := range c.parameters {
			described.Parameters = append(described.Parameters, Parameter{p.name, p.help, p.kind, p.initial(), p.required, p.isOption()})
		}
		list = append(list, described)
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
