package service

import (
	"errors"
	"fmt"

	pb "govm/proto/govmv1"
	"govm/runtime/env"
	"govm/runtime/jvmti/agent"
	"govm/runtime/native/management"
)

func (s *Service) Agent(action, settings string) (output string, _ error) {
	err := s.inJava(func(t *env.Thread) {
		switch action {
		case "start_local":
			management.CallAgent(t, "startLocalManagementAgent", "()V")
		case "start":
			management.CallAgent(t, "startRemoteManagementAgent", "(Ljava/lang/String;)V", t.NewString(settings))
		case "stop":
			management.CallAgent(t, "stopRemoteManagementAgent", "()V")
		case "status":
			output = t.String(management.CallAgent(t, "getManagementAgentStatus", "()Ljava/lang/String;").Ref()) + "\n"
		}
	})
	return output, err
}

func (s *Service) AgentProperties() (*pb.Properties, error) {
	return s.properties("jdk/internal/vm/VMSupport", "getAgentProperties")
}

func (s *Service) LoadAgent(library string, isPath bool, options string) (returnCode int, err error) {
	a := agent.Agent{Library: library, IsPath: isPath, Options: options, HasOptions: true}
	thrown := s.inJava(func(t *env.Thread) { returnCode, err = s.agents.Attach(t, a) })
	return returnCode, errors.Join(err, thrown)
}

func (s *Service) RequestDataDump() error { return agent.RequestDataDump(s.inJava) }

func (s *Service) StartDebugging() (output string, err error) {
	var at agent.Listening
	thrown := s.inJava(func(t *env.Thread) { at, err = s.agents.StartDebugging(t) })
	state := "is already active"
	if at.IsNew {
		state = "has been started"
	}
	output = fmt.Sprintf("Debugging %s.\nTransport : %s\nAddress : %s\n", state, at.Transport, at.Address)
	return output, errors.Join(err, thrown)
}
