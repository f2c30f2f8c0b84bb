<PokerGame name="Kuhn poker">
  <Description>
    The smallest poker there is: three cards, two players and one bet.
  </Description>
  <MinPlayers>2</MinPlayers>
  <MaxPlayers>2</MaxPlayers>
  <DeckCards>Js Qs Ks</DeckCards>
  <Ante>1</Ante>
  <MinBet>1</MinBet>
  <Betting limit="fixed" betcap="1"/>
  <Sequences>
    <Sequence type="ante" call="no"/>
    <Sequence type="dealcard" cardtype="player" cardvisibility="player"/>
    <Sequence type="bet"/>
  </Sequences>
</PokerGame>
