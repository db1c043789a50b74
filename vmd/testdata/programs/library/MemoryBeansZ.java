// flags: -Xmx128m -XX:MaxMetaspaceSize=200m -XX:+UseZGC
// until: 21
// In 25, HotSpot's Z has generations, and beans for each.

public class MemoryBeansZ {
    public static void main(String[] args) throws Exception { MemoryBeans.main(args); }
}
