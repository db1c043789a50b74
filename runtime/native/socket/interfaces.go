package socket

import (
	"net"
	"slices"
	"strings"

	"govm/runtime/native/sys"
	"govm/runtime/vm"
)

const (
	interfaceClass = "java/net/NetworkInterface"
	interfaceType  = "L" + interfaceClass + ";"
	bindingClass   = "java/net/InterfaceAddress"
)

var (
	interfaceName      = vm.RefField{Class: interfaceClass, Name: "name"}
	interfaceDisplay   = vm.RefField{Class: interfaceClass, Name: "displayName"}
	interfaceAddresses = vm.RefField{Class: interfaceClass, Name: "addrs"}
	interfaceBindings  = vm.RefField{Class: interfaceClass, Name: "bindings"}
	interfaceChildren  = vm.RefField{Class: interfaceClass, Name: "childs"}
	interfaceParent    = vm.RefField{Class: interfaceClass, Name: "parent"}
	interfaceIndex     = vm.Field[int32]{Class: interfaceClass, Name: "index"}
	interfaceVirtual   = vm.Field[bool]{Class: interfaceClass, Name: "virtual"}

	bindingAddress   = vm.RefField{Class: bindingClass, Name: "address"}
	bindingBroadcast = vm.RefField{Class: bindingClass, Name: "broadcast"}
	bindingPrefix    = vm.Field[int16]{Class: bindingClass, Name: "maskLength"}
)

func devices(t *vm.Thread) []*device {
	withIPv6 := usesIPv6(t)
	all, err := sys.Once(t, func() ([]*device, error) { return listDevices(withIPv6) })
	checkPlain(t, err)
	return all
}

// findDevice looks among aliases too, and returns nil if nothing matches.
func findDevice(t *vm.Thread, matches func(*device) bool) *device {
	for _, d := range devices(t) {
		family := append([]*device{d}, d.children...)
		if at := slices.IndexFunc(family, matches); at >= 0 {
			return family[at]
		}
	}
	return nil
}

func deviceAt(t *vm.Thread, index int) *device {
	return findDevice(t, func(d *device) bool { return d.index == index })
}

func deviceWith(t *vm.Thread, e endpoint) *device {
	return findDevice(t, func(d *device) bool { return d.has(e.ip) })
}

// object makes the NetworkInterface, or null for nil.
func (d *device) object(t *vm.Thread) vm.Handle {
	if d == nil {
		return vm.Handle{}
	}
	object, name := t.New(interfaceClass, "()V"), t.NewPlatformString(d.name)
	interfaceName.Assign(t, object, name)
	interfaceDisplay.Assign(t, object, name)
	*interfaceIndex.At(object.Ref()), *interfaceVirtual.At(object.Ref()) = int32(d.index), strings.Contains(d.name, ":")
	addresses := t.NewObjects("java/net/InetAddress", len(d.bindings), func(i int) vm.Arg {
		e := endpoint{ip: d.bindings[i].prefix.Addr(), scope: uint32(d.index)}
		inet := e.inet(t, vm.Handle{})
		if e.ip.Is6() {
			holder := inet6Part.Get(t, inet.Ref())
			inet6Interface.Set(t, holder, object.Ref())
			*inet6HasInterface.At(holder) = true
		}
		return inet
	})
	interfaceAddresses.Assign(t, object, addresses)
	interfaceBindings.Assign(t, object, t.NewObjects(bindingClass, len(d.bindings), func(i int) vm.Arg {
		bound := t.New(bindingClass, "()V")
		bindingAddress.Set(t, bound.Ref(), t.Element(addresses.Ref(), i))
		*bindingPrefix.At(bound.Ref()) = int16(d.bindings[i].prefix.Bits())
		if broadcast := d.bindings[i].broadcast; broadcast.IsValid() {
			bindingBroadcast.Assign(t, bound, endpoint{ip: broadcast}.inet(t, vm.Handle{}))
		}
		return bound
	}))
	interfaceChildren.Assign(t, object, t.NewObjects(interfaceClass, len(d.children), func(i int) vm.Arg {
		child := d.children[i].object(t)
		interfaceParent.Assign(t, child, object)
		return child
	}))
	return object
}

func networkInterface(m vm.Methods) {
	m.Empty("init()V")
	m.Add("getAll()["+interfaceType, func(t *vm.Thread, _ vm.Args) vm.Value {
		all := devices(t)
		if len(all) == 0 {
			return vm.Null
		}
		return t.NewObjects(interfaceClass, len(all), func(i int) vm.Arg { return all[i].object(t) }).Value()
	})
	m.Add("getByName0("+stringType+")"+interfaceType, func(t *vm.Thread, a vm.Args) vm.Value {
		name := t.PlatformString(a.Ref(0))
		return findDevice(t, func(d *device) bool { return d.name == name }).object(t).Value()
	})
	m.Add("getByIndex0(I)"+interfaceType, func(t *vm.Thread, a vm.Args) vm.Value {
		return deviceAt(t, int(a.Int(0))).object(t).Value()
	})
	m.Add("getByInetAddress0("+inetType+")"+interfaceType, func(t *vm.Thread, a vm.Args) vm.Value {
		return deviceWith(t, endpointOf(t, a.Ref(0), 0)).object(t).Value()
	})
	m.Add("boundInetAddress0("+inetType+")Z", func(t *vm.Thread, a vm.Args) vm.Value {
		return vm.Bool(deviceWith(t, endpointOf(t, a.Ref(0), 0)) != nil)
	})
	for question, flags := range map[string]net.Flags{
		"isUp0": net.FlagUp | net.FlagRunning, "isLoopback0": net.FlagLoopback, "isP2P0": net.FlagPointToPoint, "supportsMulticast0": net.FlagMulticast,
	} {
		m.Add(question+"("+stringType+"I)Z", func(t *vm.Thread, a vm.Args) vm.Value { return vm.Bool(linkAt(t, a.Int(1)).Flags&flags == flags) })
	}
	m.Add("getMTU0("+stringType+"I)I", func(t *vm.Thread, a vm.Args) vm.Value { return vm.Int(linkAt(t, a.Int(1)).MTU) })
	m.Add("getMacAddr0([B"+stringType+"I)[B", func(t *vm.Thread, a vm.Args) vm.Value {
		if hardware := linkAt(t, a.Int(2)).HardwareAddr; hardware != nil {
			return t.NewBytes(hardware).Value()
		}
		return vm.Null
	})
}

func linkAt(t *vm.Thread, index int32) *net.Interface {
	link, err := sys.Once(t, func() (*net.Interface, error) { return net.InterfaceByIndex(int(index)) })
	if err != nil {
		t.Throw(sys.SocketException, "No such device")
	}
	return link
}
