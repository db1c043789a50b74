// flags: -Xmx64m -XX:+UseSerialGC -Dshade=green --add-exports=java.management/sun.management=ALL-UNNAMED

import com.sun.management.*;
import java.io.*;
import java.lang.management.ManagementFactory;
import java.nio.file.*;
import java.util.*;
import javax.management.*;

/** The runtime, class-loading, operating-system and diagnostic beans, and every attribute of every bean. */
public class RuntimeBeans extends Steps {
    static final MBeanServer SERVER = ManagementFactory.getPlatformMBeanServer();
    static class Late {}

    static String command(String operation, String... args) throws Exception {
        return (String) SERVER.invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"), operation, new Object[] {args}, new String[] {String[].class.getName()});
    }

    static String failure(Step step) {
        try {
            return "gave " + step.run();
        } catch (Exception e) {
            return (e.getCause() == null ? e : e.getCause()).getClass().getName();
        }
    }

    /** Some attributes are unsupported on HotSpot too; a missing native is an Error. */
    static List<String> brokenAttributes() throws Exception {
        SERVER.createMBean("sun.management.HotspotInternal", null);
        var broken = new ArrayList<String>();
        for (ObjectName name : SERVER.queryNames(null, null)) {
            for (MBeanAttributeInfo attribute : SERVER.getMBeanInfo(name).getAttributes()) {
                try {
                    SERVER.getAttribute(name, attribute.getName());
                } catch (RuntimeException e) {
                    if (!(e.getCause() instanceof UnsupportedOperationException)) broken.add(name + " " + attribute.getName() + " " + e.getCause());
                }
            }
        }
        return broken;
    }

    static void system() throws Exception {
        var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        show("machine", () -> List.of(system.getTotalMemorySize(), system.getTotalSwapSpaceSize(), system.getAvailableProcessors(), system.getMaxFileDescriptorCount()));
        show("memory", () -> List.of(system.getFreeMemorySize() <= system.getTotalMemorySize(), system.getCommittedVirtualMemorySize() > 64 << 20));
        long open = system.getOpenFileDescriptorCount(), time = system.getProcessCpuTime();
        try (var file = new FileInputStream("/dev/null")) {
            show("descriptors", () -> system.getOpenFileDescriptorCount() - open);
        }
        system.getProcessCpuLoad();
        system.getCpuLoad();
        while (system.getProcessCpuTime() - time < 250_000_000) Thread.onSpinWait();
        double process = system.getProcessCpuLoad(), all = system.getCpuLoad();
        show("loads", () -> List.of(process > 0 && process <= 1, all > 0 && all <= 1));
    }

    static void diagnostics() throws Exception {
        var diagnostic = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        for (String name : List.of("MaxHeapSize", "UseSerialGC", "MaxRAMPercentage", "HeapDumpPath", "NoSuchFlag")) show(name, () -> diagnostic.getVMOption(name));
        for (String setting : List.of("HeapDumpPath=a b", "PrintConcurrentLocks=true", "MaxHeapFreeRatio=90", "MaxHeapFreeRatio=200", "MaxHeapFreeRatio=-1", "MaxHeapSize=1")) {
            String[] parts = setting.split("=");
            show(setting, () -> failure(() -> { diagnostic.setVMOption(parts[0], parts[1]); return diagnostic.getVMOption(parts[0]); }));
        }
        show("manageable", () -> diagnostic.getDiagnosticOptions().stream().anyMatch(o -> o.getName().equals("HeapDumpOnOutOfMemoryError")));
        Path dump = scratch().resolve("heap.hprof");
        show("dump", () -> { diagnostic.dumpHeap(dump.toString(), true); return new String(Files.readAllBytes(dump), 0, 18); });
        show("dump again", () -> { diagnostic.dumpHeap(dump.toString(), false); return null; });
        show("dump nowhere", () -> { diagnostic.dumpHeap(dump + ".folder/x.hprof", false); return null; });
        Files.delete(dump);
        Files.delete(dump.getParent());
        show("threads", () -> command("threadPrint", "-l").contains("RuntimeBeans.diagnostics"));
        show("histogram", () -> command("gcClassHistogram").contains("java.lang.String (java.base@"));
        show("properties", () -> command("vmSystemProperties").contains("shade=green"));
        show("flag", () -> command("vmSetFlag", "MaxHeapFreeRatio", "80") + diagnostic.getVMOption("MaxHeapFreeRatio").getValue());
        show("bad option", () -> failure(() -> command("threadPrint", "-x")));
        show("not for programs", () -> failure(() -> command("gcHeapDump", "x.hprof")) + " " + failure(() -> command("threadPrint", "\nGC.heap_dump x.hprof")));
        for (var operation : SERVER.getMBeanInfo(new ObjectName("com.sun.management:type=DiagnosticCommand")).getOperations()) {
            if (operation.getName().matches("gc(Run.*|ClassH.*|HeapInfo|Final.*)|threadPrint|help|vm(SetFlag|Flags|Version|Uptime|SystemProperties|CommandLine|ClassloaderStats)")) {
                show(operation.getName(), () -> Arrays.asList(operation.getDescriptor().getFieldValues("dcmd.permissionClass", "dcmd.permissionName", "dcmd.permissionAction")));
            }
        }
    }

    public static void main(String[] args) throws Exception {
        var runtime = ManagementFactory.getRuntimeMXBean();
        show("arguments", () -> runtime.getInputArguments().stream().dropWhile(a -> !a.equals("-Xmx64m")).toList());
        show("clock", () -> Math.abs(runtime.getStartTime() + runtime.getUptime() - System.currentTimeMillis()) < 2000);
        var classes = ManagementFactory.getClassLoadingMXBean();
        long loaded = classes.getTotalLoadedClassCount();
        new Late();
        long more = classes.getTotalLoadedClassCount() - loaded;
        show("classes", () -> List.of(more >= 1, classes.isVerbose(), ManagementFactory.getMemoryMXBean().isVerbose()));
        system();
        diagnostics();
        show("broken attributes", RuntimeBeans::brokenAttributes);
    }
}
