package service

import (
	pb "govm/proto/govmv1"
	"govm/runtime/env"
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
