//go:build !amd64

package standin

import "govm/runtime/vm"

// galoisHash leaves GHASH to the library where there is no carry-less multiplication.
func galoisHash(vm.Methods) {}
