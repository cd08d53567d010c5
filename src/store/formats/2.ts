export const FORMAT_2 = `
`;
