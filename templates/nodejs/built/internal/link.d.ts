export interface Address {
    port: number;
    secret: string;
}
export interface Answer {
    error?: string;
    /** The URNs that a resource is to depend on, one on each line. */
    edge?: string;
    /** Today's cluster would wrongly refuse the resource in this preview. */
    misjudged?: boolean;
    retry?: boolean;
}
export declare class Link {
    private readonly socket;
    private readonly waiting;
    private asked;
    constructor(address: Promise<Address>);
    tell(message: object): void;
    ask(message: object): Promise<Answer>;
}
