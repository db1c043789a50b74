package server

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"govm/internal/dcmd"
)

func agentCommand(action string) runner {
	return func(s *service, a arguments) ([]byte, error) {
		var settings []string
		for _, name := range slices.Sorted(maps.Keys(a)) {
			settings = append(settings, fmt.Sprintf("com.sun.management.%s=%s", name, a[name]))
		}
		out, err := s.vm.Agent(action, strings.Join(settings, ","))
		return []byte(out), err
	}
}

// agentOptions are the agent's properties, without their common prefix.
func agentOptions() (options []dcmd.Parameter) {
	for name := range strings.FieldsSeq(`
		config.file jmxremote.host jmxremote.port jmxremote.rmi.port jmxremote.ssl jmxremote.registry.ssl
		jmxremote.authenticate jmxremote.password.file jmxremote.access.file jmxremote.login.config
		jmxremote.ssl.enabled.cipher.suites jmxremote.ssl.enabled.protocols jmxremote.ssl.need.client.auth
		jmxremote.ssl.config.file jmxremote.autodiscovery jdp.port jdp.address jdp.source_addr jdp.ttl
		jdp.pause jdp.name`) {
		options = append(options, dcmd.Parameter{Name: name, Type: dcmd.Text, Help: "Sets com.sun.management." + name})
	}
	return options
}
