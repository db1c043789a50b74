package server

import (
	"cmp"
	"fmt"

	"govm/attach/resident"
)

func nativeMemoryCommand(s *service, a arguments) ([]byte, error) {
	usage, err := s.vm.Resident()
	if err != nil {
		return nil, err
	}
	var baseline resident.Usage
	switch mode := cmp.Or(a["mode"], "summary"); mode {
	case "summary":
	case "baseline":
		s.baseline.Store(&usage)
		return []byte("Baseline succeeded\n"), nil
	case "summary.diff":
		if s.baseline.Load() == nil {
			return []byte("No baseline for comparison\n"), errReported
		}
		baseline = *s.baseline.Load()
	default:
		return fmt.Appendf(nil, "govmd has summary, baseline and summary.diff, but no %s\n", mode), errReported
	}
	return usage.Text(cmp.Or(a["scale"], "KB"), baseline)
}
