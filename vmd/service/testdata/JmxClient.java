import static java.lang.management.ManagementFactory.*;

import com.sun.tools.attach.VirtualMachine;
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import javax.management.*;
import javax.management.remote.*;

/** Does what JConsole does. It takes a JMX address, or the id of a process whose local agent it starts. */
public class JmxClient {
    public static void main(String[] args) throws Exception {
        String address = args[0];
        if (!address.startsWith("service:")) {
            VirtualMachine vm = VirtualMachine.attach(address);
            System.out.println("command " + vm.getAgentProperties().get("sun.java.command"));
            address = vm.startLocalManagementAgent();
            vm.detach();
        }
        try (JMXConnector connector = JMXConnectorFactory.connect(new JMXServiceURL(address))) {
            MBeanServerConnection server = connector.getMBeanServerConnection();
            System.out.println("vm " + getPlatformMXBean(server, RuntimeMXBean.class).getVmName());
            for (ThreadInfo thread : getPlatformMXBean(server, ThreadMXBean.class).dumpAllThreads(true, true)) {
                System.out.println("thread " + thread.getThreadName() + " " + thread.isInNative() + " " + Arrays.toString(thread.getLockedMonitors()));
            }
            for (MemoryPoolMXBean pool : getPlatformMXBeans(server, MemoryPoolMXBean.class)) System.out.println("pool " + pool.getName() + " " + pool.getUsage());
            var heard = new LinkedBlockingQueue<Notification>();
            for (var collector : getPlatformMXBeans(server, GarbageCollectorMXBean.class)) {
                server.addNotificationListener(collector.getObjectName(), (n, handback) -> heard.add(n), null, null);
            }
            getPlatformMXBean(server, MemoryMXBean.class).gc();
            System.out.println("heard " + heard.poll(60, TimeUnit.SECONDS).getType());
        }
    }
}
