package launcher

import (
	"slices"
	"strings"

	"govm/runtime/jvmti/agent"
)

// addAgent takes the name of a library, and its options after the separator.
func (l *Launch) addAgent(text, separator string, isPath bool) {
	library, options, hasOptions := strings.Cut(text, separator)
	l.Agents = append(l.Agents, agent.Agent{Library: library, IsPath: isPath, Options: options, HasOptions: hasOptions})
}

// addInstrumentModule names the module that Java agents need, unless it is among the default ones.
func (l *Launch) addInstrumentModule() {
	_, isLimited := l.properties.index["jdk.module.limitmods"]
	if (l.Mode == Module || isLimited) && slices.ContainsFunc(l.Agents, agent.Agent.IsJava) {
		l.properties.add("jdk.module.addmods.", agent.InstrumentModule)
	}
}
