public class Brief {
    public static void main(String[] args) {
        System.out.println("ready");
    }
}
